package org.eeoutbox.server;

import org.junit.jupiter.api.Test;

class ClientOnLibertyIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.liberty();
    }

    @Test
    void theContainersLoginCanTakeThePlaceOfOurs() throws Exception {
        checkTheContainersLogin();
    }
}
