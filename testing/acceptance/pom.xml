<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.slipway</groupId>
    <artifactId>slipway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>slipway-acceptance</artifactId>
  <description>Tests that cross services, on a real broker and a real control plane</description>

  <properties>
    <!-- scripts/test sets both. The first is a JUnit tag expression, and an empty one selects every test. -->
    <acceptance.tags>!real-node&amp;!vm</acceptance.tags>
    <acceptance.jvms>1</acceptance.jvms>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.slipway</groupId>
      <artifactId>slipway-testkit</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit6</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.swagger.parser.v3</groupId>
      <artifactId>swagger-parser-v3</artifactId>
      <version>${swagger-parser.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <version>${playwright.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.deque.html.axe-core</groupId>
      <artifactId>playwright</artifactId>
      <version>${axe.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The classes of one JVM run one after another, and share its control plane. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <groups>${acceptance.tags}</groups>
          <forkCount>${acceptance.jvms}</forkCount>
          <!-- The longest classes are in web and upgrade. Starting with them lets the JVMs finish together. -->
          <runOrder>reversealphabetical</runOrder>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
