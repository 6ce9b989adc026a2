#!/bin/sh
# A web server that answers with its pod's name, and stops as soon as it is told to.
mkdir /www
hostname >/www/name
trap exit TERM
httpd -f -p 8080 -h /www &
wait
