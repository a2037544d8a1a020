package org.eeoutbox.app;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PreUpdate;
import jakarta.persistence.Table;

/** The test application's business row. */
@Entity
@Table(name = "test_account")
public class Account {
    @Id
    private String id;

    private int balance;

    protected Account() {}

    Account(String id) {
        this.id = id;
    }

    int credit() {
        return ++balance;
    }

    @PreUpdate
    void announce() {
        Signals.raise("flushing " + id);
    }
}
