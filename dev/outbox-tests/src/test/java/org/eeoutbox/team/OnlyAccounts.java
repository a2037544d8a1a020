package org.eeoutbox.team;

import org.eeoutbox.app.Account;

/** A default entity listener of an application's, which must never be shown our entity. */
public class OnlyAccounts {
    public void check(Object entity) {
        Account.class.cast(entity);
    }
}
