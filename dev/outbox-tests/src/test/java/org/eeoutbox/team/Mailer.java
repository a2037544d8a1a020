package org.eeoutbox.team;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/news"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(propertyName = "subscriptionName", propertyValue = "mailer"),
            @ActivationConfigProperty(propertyName = "clientId", propertyValue = "mailer")
        })
public class Mailer extends Consumers implements MessageListener {
    @Override
    String name() {
        return "mailer";
    }
}
