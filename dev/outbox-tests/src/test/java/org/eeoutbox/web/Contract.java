package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.yaml.snakeyaml.Yaml;

/** Holds answers to the OpenAPI document: the call, status and type must be in it, and the fields exactly its fields. */
final class Contract {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final JsonNode document;
    private final Set<String> succeeded = new TreeSet<>();

    Contract(String yaml) {
        document = JSON.valueToTree(new Yaml().load(yaml));
        for (JsonNode object : document.findParents("properties")) {
            tighten(object);
        }
    }

    private static void tighten(JsonNode object) {
        var required = ((ObjectNode) object).put("additionalProperties", false).putArray("required");
        object.get("properties").fieldNames().forEachRemaining(required::add);
        object.get("properties").findParents("properties").forEach(Contract::tighten);
    }

    /** Each as "POST /parked/{id}/replay". */
    List<String> calls() {
        var calls = new ArrayList<String>();
        document.get("paths")
                .properties()
                .forEach(path -> calls.add((path.getValue().has("get") ? "GET " : "POST ") + path.getKey()));
        return calls;
    }

    /** The names of a call's query parameters, each with whether it may be repeated. */
    Map<String, Boolean> parameters(String call) {
        var names = new TreeMap<String, Boolean>();
        JsonNode path = document.get("paths").get(call.split(" ")[1]);
        for (JsonNode list : List.of(path.path("parameters"), path.at("/get/parameters"))) {
            for (JsonNode parameter : list) {
                if (parameter.get("in").asText().equals("query")) {
                    names.put(
                            parameter.get("name").asText(),
                            parameter.at("/schema/type").asText().equals("array"));
                }
            }
        }
        return names;
    }

    /** The names of the fields of a call's body. */
    List<String> fields(String call) {
        String schema = document.get("paths")
                .get(call.split(" ")[1])
                .at("/post/requestBody/content/application~1json/schema/$ref")
                .asText();
        var names = new ArrayList<String>();
        document.at(schema.substring(1)).get("properties").fieldNames().forEachRemaining(names::add);
        return names;
    }

    Set<String> succeeded() {
        return succeeded;
    }

    synchronized void check(HttpResponse<String> response) {
        String asked =
                response.request().method() + " " + response.uri().getRawPath().replaceFirst(".*?/v1", "");
        String call = calls().stream()
                .filter(known -> asked.matches(known.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow(() -> new AssertionError(asked + " is not documented"));
        JsonNode responses = document.get("paths")
                .get(call.split(" ")[1])
                .get(call.split(" ")[0].toLowerCase())
                .get("responses");
        JsonNode expected = response.statusCode() >= 400 && !responses.has("" + response.statusCode())
                ? document.at("/components/responses/Problem")
                : responses.get("" + response.statusCode());
        assertThat(expected).as("status %s of %s", response.statusCode(), call).isNotNull();
        if (expected.has("content")) {
            String type =
                    response.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
            assertThat(expected.get("content").has(type))
                    .as("%s answers %s: %s", call, type, response.body())
                    .isTrue();
            validate(expected.get("content").get(type).get("schema"), response.body());
        }
        if (response.statusCode() < 400) {
            succeeded.add(call);
        }
    }

    private void validate(JsonNode schema, String body) {
        if (schema != null) {
            ObjectNode root = ((ObjectNode) schema.deepCopy()).set("components", document.get("components"));
            var config = SchemaValidatorsConfig.builder()
                    .formatAssertionsEnabled(true)
                    .build();
            assertThat(JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                            .getSchema(root, config)
                            .validate(body, InputFormat.JSON))
                    .as(body)
                    .isEmpty();
        }
    }
}
