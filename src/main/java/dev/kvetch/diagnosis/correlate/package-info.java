/** Joins the assessments of replicas, targets and gateways into incidents. */
@NullMarked
package dev.kvetch.diagnosis.correlate;

import org.jspecify.annotations.NullMarked;
