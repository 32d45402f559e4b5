package dev.kvetch.config.file;

import static java.util.Objects.requireNonNull;

import dev.dirs.ProjectDirectories;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;

/** The user's own folders. The profiles and themes in {@code config} add to the built-in ones or replace them. */
public record Home(Path config, Path data) {
    /** A built-in file, or the user's. {@code id} is its name without the ending. */
    @SuppressWarnings("ArrayRecordComponent") // Its encoding is for its reader to tell.
    public record Resource(String id, String origin, byte[] content) {
        public static Resource of(Path file) {
            try (InputStream in = Files.newInputStream(file)) {
                return new Resource(
                        String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", ""),
                        file.toString(),
                        in.readNBytes(Yaml.MAX_BYTES + 1));
            } catch (IOException unreadable) {
                throw new ConfigException(file + ": " + ConfigException.reason(unreadable), unreadable);
            }
        }

        public Yaml yaml() {
            return Yaml.read(origin, content);
        }
    }

    public Home(Path both) {
        this(both, both);
    }

    /** Where consoles and {@code watch} keep open incidents, silences and pages for their next start. */
    public Path state() {
        return data.resolve("state");
    }

    /** Where finished sweeps are kept for the Capacity screen. */
    public Path sweeps() {
        return data.resolve("sweeps");
    }

    /** The same for a service. It is kept apart, so that a console on the same machine never takes it over. */
    public Path serviceState() {
        return data.resolve("service-state");
    }

    public static Resource builtIn(String path) {
        try (InputStream in = requireNonNull(Home.class.getResourceAsStream("/" + path), path)) {
            return new Resource(path.replaceAll(".*/|\\..*", ""), path, in.readAllBytes());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public static Home fromEnvironment() {
        String chosen = System.getenv("KVETCH_HOME");
        if (chosen != null && !chosen.isBlank()) {
            return new Home(Path.of(chosen));
        }
        ProjectDirectories usual = ProjectDirectories.from("dev", "", "Kvetch");
        return new Home(Path.of(usual.configDir), Path.of(usual.dataLocalDir));
    }

    /** The files in a folder such as {@code profiles/engines}, by name. */
    public List<Resource> list(String folder, String... endings) {
        Map<String, Resource> found = new TreeMap<>();
        try {
            URL builtIn = requireNonNull(Home.class.getResource("/" + folder), folder);
            if (builtIn.openConnection() instanceof JarURLConnection jar) {
                for (JarEntry entry : Collections.list(jar.getJarFile().entries())) {
                    if (entry.getName().startsWith(folder + "/") && !entry.isDirectory()) {
                        try (InputStream in = jar.getJarFile().getInputStream(entry)) {
                            add(found, entry.getName().substring(folder.length() + 1), entry.getName(), in, endings);
                        }
                    }
                }
            } else {
                addFolder(found, Path.of(URI.create(builtIn.toString())), endings);
            }
            addFolder(found, config.resolve(folder), endings);
        } catch (IOException unreadable) {
            throw new ConfigException(
                    "cannot read " + config.resolve(folder) + ": " + ConfigException.reason(unreadable), unreadable);
        }
        return List.copyOf(found.values());
    }

    private static void addFolder(Map<String, Resource> found, Path folder, String[] endings) throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, Files::isRegularFile)) {
            for (Path file : files) {
                try (InputStream in = Files.newInputStream(file)) {
                    add(found, String.valueOf(file.getFileName()), file.toString(), in, endings);
                }
            }
        }
    }

    private static void add(
            Map<String, Resource> found, String fileName, String origin, InputStream in, String[] endings)
            throws IOException {
        String name = fileName.toLowerCase(Locale.ROOT);
        for (String ending : endings) {
            if (name.endsWith(ending) && !name.startsWith(".")) {
                String id = name.substring(0, name.length() - ending.length());
                found.put(id, new Resource(id, origin, in.readNBytes(Yaml.MAX_BYTES + 1)));
            }
        }
    }
}
