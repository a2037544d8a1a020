package org.eeoutbox.team;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/theirs"))
public class Pooled extends Consumers implements MessageListener {
    @Override
    String name() {
        return "pooled";
    }
}
