# Stands in for apache/kafka. It has Apache's jars, and that image's user, paths and command.
FROM local/base:test
COPY libs /opt/kafka/libs
COPY log4j2.properties kafka-broker-api-versions.sh /opt/kafka/bin/
COPY run /etc/kafka/docker/
RUN mkdir -p /var/lib/kafka/data /opt/kafka/config /mnt/shared/config && chown 1000 /var/lib/kafka/data /opt/kafka/config \
  && touch /etc/kafka/docker/server.properties /etc/kafka/docker/log4j2.yaml /etc/kafka/docker/tools-log4j2.yaml
ENV CLASSPATH=/opt/kafka/libs/* CLUSTER_ID=5L6g3nShT-eMCtK--X86sw
USER 1000
CMD ["/etc/kafka/docker/run"]
