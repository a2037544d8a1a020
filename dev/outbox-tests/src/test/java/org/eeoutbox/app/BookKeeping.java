package org.eeoutbox.app;

import java.util.List;
import org.eeoutbox.Envelope;

public interface BookKeeping {
    void keep(List<Integer> numbers, Envelope event);
}
