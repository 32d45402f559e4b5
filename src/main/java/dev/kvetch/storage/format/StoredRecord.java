package dev.kvetch.storage.format;

/** A row of history, a line of a recording, or the saved state. Only these can be written, so that a model's Java names never are. */
public sealed interface StoredRecord permits SubjectV1, IncidentV1, EventV1, ProbeV1, LifetimeV1, LineV1, StateV1 {}
