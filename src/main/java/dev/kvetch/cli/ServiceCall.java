package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.net.Http;
import dev.kvetch.service.client.ServiceClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that asks one thing of a service. */
abstract class ServiceCall implements Callable<Integer> {
    final Shell shell;

    @Mixin
    AttachOptions attach = new AttachOptions();

    @Mixin
    AccessOptions access = new AccessOptions();

    ServiceCall(Shell shell) {
        this.shell = shell;
    }

    abstract int run(ServiceClient client) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try (Http http = new Http();
                ServiceClient client = attach.client(http, access)) {
            return run(client);
        } catch (ServiceClient.Refused refused) {
            if (refused.status == 400) {
                throw new ConfigException(String.valueOf(refused.getMessage()), refused);
            }
            throw refused;
        }
    }
}
