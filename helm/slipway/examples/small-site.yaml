# One pod that looks after the cluster that it runs in. It only calls out, so the site may be behind NAT.
mode: all-in-one
allInOne:
  inCluster:
    enabled: true
    name: site
