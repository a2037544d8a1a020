<?xml version="1.0" encoding="UTF-8"?>
<facelet-taglib xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-facelettaglibrary_4_0.xsd"
                version="4.0">
  <namespace>org.eeoutbox</namespace>
  <tag><tag-name>time</tag-name><source>time.xhtml</source></tag>
  <tag><tag-name>pager</tag-name><source>pager.xhtml</source></tag>
  <tag><tag-name>cause</tag-name><source>cause.xhtml</source></tag>
  <tag><tag-name>timeline</tag-name><source>timeline.xhtml</source></tag>
  <tag><tag-name>actions</tag-name><source>actions.xhtml</source></tag>
  <tag><tag-name>lanes</tag-name><source>lanes.xhtml</source></tag>
  <tag><tag-name>missed</tag-name><source>missed.xhtml</source></tag>
  <tag><tag-name>readers</tag-name><source>readers.xhtml</source></tag>
  <tag><tag-name>incident</tag-name><source>incident.xhtml</source></tag>
  <tag><tag-name>chips</tag-name><source>chips.xhtml</source></tag>
  <tag><tag-name>period</tag-name><source>period.xhtml</source></tag>
  <tag><tag-name>ticks</tag-name><source>ticks.xhtml</source></tag>
  <tag><tag-name>content</tag-name><source>content.xhtml</source></tag>
</facelet-taglib>
