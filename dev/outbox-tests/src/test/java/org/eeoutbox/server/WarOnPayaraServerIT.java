package org.eeoutbox.server;

class WarOnPayaraServerIT extends WarContract {
    @Override
    Host host() throws Exception {
        return Host.payara();
    }
}
