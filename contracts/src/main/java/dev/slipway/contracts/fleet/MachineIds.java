package dev.slipway.contracts.fleet;

/**
 * What a Node says of the machine behind it. A value is empty if the kubelet reports none.
 *
 * @param machineId changes when the system is installed again; copies of one image may share it
 * @param systemUuid changes with the hardware or the virtual machine
 * @param bootId changes with each boot
 * @param withNodeId whether the service runs with {@code --with-node-id}, which appends eight hex digits to the name
 */
public record MachineIds(String machineId, String systemUuid, String bootId, String providerId, boolean withNodeId) {}
