/** Each KPI's one definition, and how frames become its readings. */
@NullMarked
package dev.kvetch.model.kpi;

import org.jspecify.annotations.NullMarked;
