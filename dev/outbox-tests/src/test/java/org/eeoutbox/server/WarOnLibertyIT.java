package org.eeoutbox.server;

class WarOnLibertyIT extends WarContract {
    @Override
    Host host() throws Exception {
        return Host.liberty();
    }
}
