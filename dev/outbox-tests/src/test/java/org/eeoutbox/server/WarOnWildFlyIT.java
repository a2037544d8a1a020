package org.eeoutbox.server;

class WarOnWildFlyIT extends WarContract {
    @Override
    Host host() throws Exception {
        return Host.wildFly();
    }
}
