#!/bin/sh
exec java -XX:TieredStopAtLevel=1 -Xmx128m org.apache.kafka.tools.BrokerApiVersionsCommand "$@"
