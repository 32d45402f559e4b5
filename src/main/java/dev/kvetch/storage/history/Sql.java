package dev.kvetch.storage.history;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One open connection, with the few ways in which it is used. */
final class Sql implements AutoCloseable {
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final java.sql.Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    Sql(java.sql.Connection connection) {
        this.connection = connection;
    }

    void execute(String statement) throws SQLException {
        try (java.sql.Statement plain = connection.createStatement()) {
            plain.execute(statement);
        }
    }

    int update(String statement, Object... arguments) throws SQLException {
        return bound(statement, arguments).executeUpdate();
    }

    <T> List<T> query(String statement, Row<T> each, Object... arguments) throws SQLException {
        List<T> found = new ArrayList<>();
        try (ResultSet rows = bound(statement, arguments).executeQuery()) {
            while (rows.next()) {
                found.add(each.read(rows));
            }
        }
        return found;
    }

    /** 0 when there is no row, or it holds null. */
    long number(String statement, Object... arguments) throws SQLException {
        return query(statement, row -> row.getLong(1), arguments).stream()
                .findFirst()
                .orElse(0L);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private PreparedStatement bound(String statement, Object... arguments) throws SQLException {
        PreparedStatement ready = prepared.get(statement);
        if (ready == null) {
            ready = connection.prepareStatement(statement);
            prepared.put(statement, ready);
        }
        for (int i = 0; i < arguments.length; i++) {
            ready.setObject(i + 1, arguments[i]);
        }
        return ready;
    }
}
