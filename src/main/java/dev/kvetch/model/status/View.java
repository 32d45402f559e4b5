package dev.kvetch.model.status;

import dev.kvetch.model.topology.Scope;
import java.time.Duration;

/** What one client is looking at: a scope, and how far back its charts reach. */
public record View(Scope scope, Duration range) {}
