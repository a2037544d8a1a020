package org.eeoutbox.internal.ejb;

import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.net.URL;
import java.net.URLConnection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Reads where the application's own persistence units write. It serves checks and advice, and decides no setting. */
public final class HostUnits {
    private static final String DEFAULT = "java:comp/DefaultDataSource";

    private HostUnits() {}

    /** The JNDI names of the JTA units' data sources; none if the application has no such unit. */
    public static Set<String> dataSources() {
        var names = new TreeSet<String>();
        try {
            ClassLoader application = Thread.currentThread().getContextClassLoader();
            for (URL file : Collections.list(application.getResources("META-INF/persistence.xml"))) {
                NodeList units = read(file).getElementsByTagNameNS("*", "persistence-unit");
                for (int i = 0; i < units.getLength(); i++) {
                    var unit = (Element) units.item(i);
                    NodeList source = unit.getElementsByTagNameNS("*", "jta-data-source");
                    if (!unit.getAttribute("transaction-type").equals("RESOURCE_LOCAL")) {
                        names.add(
                                source.getLength() == 0
                                        ? DEFAULT
                                        : source.item(0).getTextContent().strip());
                    }
                }
            }
        } catch (IOException | SAXException | ParserConfigurationException e) {
            // The server has its own say on such a file.
            System.getLogger(HostUnits.class.getName()).log(Level.DEBUG, "A persistence.xml could not be read", e);
        }
        return names;
    }

    private static Element read(URL file) throws IOException, SAXException, ParserConfigurationException {
        DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultNSInstance();
        parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        URLConnection connection = file.openConnection();
        // A cached jar would stay open after an undeployment.
        connection.setUseCaches(false);
        try (InputStream in = connection.getInputStream()) {
            return parsers.newDocumentBuilder().parse(in).getDocumentElement();
        }
    }
}
