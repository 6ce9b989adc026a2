/** What makes a Spring Boot application one of Slipway's services. */
@NullMarked
package dev.slipway.platform.service;

import org.jspecify.annotations.NullMarked;
