package org.eeoutbox.internal.web.rest;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.adapter.JsonbAdapter;
import jakarta.ws.rs.ext.ContextResolver;
import jakarta.ws.rs.ext.Provider;
import java.util.Locale;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.State;

/** Nulls are written, so that every answer has all of its fields, and states are in lower case. */
@Provider
public class JsonMapping implements ContextResolver<Jsonb> {
    private static final Jsonb JSONB = JsonbBuilder.create(
            new JsonbConfig().withNullValues(true).withAdapters(new StateNames(), new StageNames()));

    public static class StateNames implements JsonbAdapter<State, String> {
        @Override
        public String adaptToJson(State state) {
            return state.name().toLowerCase(Locale.ROOT);
        }

        @Override
        public State adaptFromJson(String name) {
            return State.valueOf(name.toUpperCase(Locale.ROOT));
        }
    }

    public static class StageNames implements JsonbAdapter<Resend.Stage, String> {
        @Override
        public String adaptToJson(Resend.Stage stage) {
            return stage.name().toLowerCase(Locale.ROOT);
        }

        @Override
        public Resend.Stage adaptFromJson(String name) {
            return Resend.Stage.valueOf(name.toUpperCase(Locale.ROOT));
        }
    }

    @Override
    public Jsonb getContext(Class<?> type) {
        return JSONB;
    }
}
