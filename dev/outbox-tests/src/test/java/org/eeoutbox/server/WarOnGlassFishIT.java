package org.eeoutbox.server;

class WarOnGlassFishIT extends WarContract {
    @Override
    Host host() throws Exception {
        return Host.glassFish();
    }
}
