package dev.kvetch.cli;

import static java.util.Objects.requireNonNullElse;

import picocli.CommandLine;

final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
        return new String[] {
            "Kvetch " + requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "(unpackaged build)")
        };
    }
}
