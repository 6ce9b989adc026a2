# Stands in for prom/prometheus. It has Debian's Prometheus, and that image's user and paths.
FROM local/base:test
COPY prometheus /bin/
RUN mkdir /prometheus && chown 65534 /prometheus
USER 65534
WORKDIR /prometheus
ENTRYPOINT ["/bin/prometheus"]
CMD ["--config.file=/etc/prometheus/prometheus.yml", "--storage.tsdb.path=/prometheus"]
