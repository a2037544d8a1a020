package org.eeoutbox.server;

class ClientOnWildFlyIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.wildFly();
    }
}
