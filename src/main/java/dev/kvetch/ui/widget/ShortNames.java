package dev.kvetch.ui.widget;

import java.util.List;
import java.util.Set;

/** Shortens names that stand side by side, as pods and models share long beginnings. */
public final class ShortNames {
    private static final int LONGEST = 16;

    private ShortNames() {}

    /** They stay as they are if they are short, or if two would read the same. */
    public static List<String> of(List<String> names) {
        List<String> shortened = names.stream().map(ShortNames::shortened).toList();
        return Set.copyOf(shortened).size() == Set.copyOf(names).size() ? shortened : names;
    }

    private static String shortened(String name) {
        if (name.length() <= LONGEST) {
            return name;
        }
        // A model follows its maker's name and differs at its beginning. A pod differs at its end.
        String model = name.substring(name.lastIndexOf('/') + 1);
        if (model.length() < name.length()) {
            return model.length() <= LONGEST ? model : model.substring(0, LONGEST - 1) + "…";
        }
        return name.substring(0, 8) + "…" + name.substring(name.length() - (LONGEST - 9));
    }
}
