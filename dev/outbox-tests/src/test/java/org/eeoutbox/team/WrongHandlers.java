package org.eeoutbox.team;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import org.eeoutbox.OnEvent;

/** Each of these fails its deployment. */
public final class WrongHandlers {
    private WrongHandlers() {}

    @ApplicationScoped
    public static class Hidden {
        @OnEvent(consumer = "c", topic = "t")
        private void take(String payload) {}
    }

    @ApplicationScoped
    public static class Clashing {
        @OnEvent(consumer = "c", topic = "t")
        public void all(String payload) {}

        @OnEvent(consumer = "c", topic = "t", type = "T")
        public void some(String payload) {}
    }

    @ApplicationScoped
    public static class Apart {
        @OnEvent(consumer = "c", topic = "t")
        @Transactional(Transactional.TxType.REQUIRES_NEW)
        public void take(String payload) {}
    }
}
