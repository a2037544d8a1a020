package org.eeoutbox.server;

import org.eeoutbox.launcher.DomainServer;

class GuestOnPayaraServerIT extends GuestOnDomainContract {
    @Override
    DomainServer newServer() {
        return Host.newPayara();
    }
}
