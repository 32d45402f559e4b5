package dev.kvetch.service.server;

/** What a request needs to be allowed. */
enum Right {
    NONE,
    READ,
    /** To acknowledge, silence, write notes, send a test page and reload the site. */
    ACT,
    /** To send probes and sweeps, which reach the engines with the service's credentials. */
    SEND_LOAD
}
