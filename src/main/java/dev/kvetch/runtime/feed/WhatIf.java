package dev.kvetch.runtime.feed;

import dev.kvetch.capacity.predict.Planner;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.capacity.Question;
import java.util.List;

/** Answers what-if for a front end, and keeps the last curve, which costs most and does not depend on the rate. Not thread-safe. */
public final class WhatIf {
    private List<Object> curveOf = List.of();
    private List<Prediction.Point> curve = List.of();

    /** It takes up to a second. */
    public Prediction answer(Pool pool, Question question) {
        List<Object> inputs = List.of(
                pool.fit(),
                question.promptTokens(),
                question.outputTokens(),
                question.hitRate(),
                question.maxBatch(),
                question.replicas().orElse(pool.replicas()));
        Prediction answer = new Planner(pool, question).predict(!inputs.equals(curveOf));
        if (!inputs.equals(curveOf)) {
            curveOf = inputs;
            curve = answer.curve();
        }
        return answer.withCurve(curve);
    }
}
