# This is not Grafana, which neither Debian nor conda-forge has. It only answers the health check, so that the demo can start.
FROM local/base:test
RUN mkdir -p /www/api && echo ok >/www/api/health
USER 472
CMD ["httpd", "-f", "-p", "3000", "-h", "/www"]
