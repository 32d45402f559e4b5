package dev.kvetch.config.file;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A file that the user named for an export. */
public final class ExportFile {
    private ExportFile() {}

    /**
     * Refuses, before any work is done, a file that could not be written.
     *
     * @return which of the endings it has
     */
    public static String check(Path file, List<String> endings) {
        String name = String.valueOf(file.getFileName())
                .toLowerCase(Locale.ROOT)
                .replaceFirst("\\.htm$", ".html")
                .replaceFirst("\\.markdown$", ".md");
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || Files.isDirectory(file) || !Files.isWritable(folder)) {
            String otherwise =
                    folder != null && Files.isDirectory(folder) ? "permission denied" : "its folder does not exist";
            throw new ConfigException(
                    "cannot write " + file + ": " + (Files.isDirectory(file) ? "it is a folder" : otherwise));
        }
        return endings.stream()
                .filter(ending -> name.endsWith("." + ending))
                .findFirst()
                .orElseThrow(
                        () -> new ConfigException(file + ": the name must end in ." + String.join(" or .", endings)));
    }
}
