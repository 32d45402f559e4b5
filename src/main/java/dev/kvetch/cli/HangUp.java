package dev.kvetch.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;

/** SIGHUP, by which operators ask a service to read its configuration again. It would otherwise end the JVM. */
final class HangUp {
    private HangUp() {}

    /**
     * Java's only way to a signal draws a compiler warning that cannot be switched off, so it is called by reflection.
     *
     * @return puts the handler from before back
     */
    static Runnable handle(Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object hangUp = signal.getConstructor(String.class).newInstance("HUP");
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            MethodHandle install = lookup.unreflect(signal.getMethod("handle", signal, handler))
                    .bindTo(hangUp);
            MethodHandle run = lookup.unreflect(Runnable.class.getMethod("run")).bindTo(action);
            Object before = signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            hangUp,
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
            return MethodHandleProxies.asInterfaceInstance(
                    Runnable.class, MethodHandles.insertArguments(install, 0, before));
        } catch (ReflectiveOperationException noSuchSignal) {
            // Windows has none. The site file is watched anyway.
            return () -> {};
        }
    }
}
