package dev.slipway.gateway.hold;

import dev.slipway.gateway.command.HoldCommands;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Holds, by the API and by FleetLock. */
@Configuration(proxyBeanMethods = false)
@Import({HoldCommands.class, HoldRoutes.class, FleetLock.class, FleetLockRoutes.class})
@EnableConfigurationProperties(FleetLockSettings.class)
public class HoldConfiguration {}
