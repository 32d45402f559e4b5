package dev.kvetch.diagnosis;

/** Another replica of the same model, as it stands now. */
record Peer(Vitals lately, boolean troubled) {}
