package org.eeoutbox.internal.ejb;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.function.Supplier;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.ejb.handlers.BeanModule;

/**
 * Runs a converter as a call to a component, with a request scope and no transaction.
 *
 * <p>On Payara all threads of one factory share an invocation, and with it an injected entity manager, which is closed
 * under the others when one thread ends.
 */
@Stateless(name = "OutboxConverterCalls")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class ConverterCalls {
    /** Returns the result, or something that throws the converter's exception, which the container would wrap and log. */
    public Supplier<Envelope> call(Converter converter, BeanModule module, Envelope event) {
        try {
            Envelope converted = module.enter(() -> converter.convert(event));
            return () -> converted;
        } catch (RuntimeException | Error e) {
            return () -> {
                throw e;
            };
        } catch (Exception undeclared) {
            return () -> {
                throw new UndeclaredThrowableException(undeclared);
            };
        }
    }
}
