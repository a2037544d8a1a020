package org.eeoutbox.server;

class ModulesOnGlassFishIT extends ModulesContract {
    @Override
    Host host() throws Exception {
        return Host.glassFish();
    }
}
