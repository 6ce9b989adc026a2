package dev.slipway.gateway.hold;

import org.springframework.context.annotation.Configuration;

/** Holds, by the API and by FleetLock. */
@Configuration(proxyBeanMethods = false)
public class HoldConfiguration {}
