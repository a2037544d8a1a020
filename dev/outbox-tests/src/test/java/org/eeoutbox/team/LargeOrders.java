package org.eeoutbox.team;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/orders"),
            @ActivationConfigProperty(propertyName = "messageSelector", propertyValue = "large = TRUE AND cents > 100")
        })
public class LargeOrders extends Consumers implements MessageListener {
    @Override
    String name() {
        return "large";
    }
}
