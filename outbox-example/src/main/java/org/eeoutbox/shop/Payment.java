package org.eeoutbox.shop;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;

@Entity
@Table(name = "shop_payment")
public class Payment {
    @Id
    private String id;

    private String product;
    private int quantity;

    @Column(name = "captured_millis")
    private long capturedMillis;

    protected Payment() {}

    Payment(String product, int quantity) {
        this.id = UUID.randomUUID().toString();
        this.product = product;
        this.quantity = quantity;
        this.capturedMillis = System.currentTimeMillis();
    }

    public String getId() {
        return id;
    }

    public String getProduct() {
        return product;
    }

    public int getQuantity() {
        return quantity;
    }

    public long getCapturedMillis() {
        return capturedMillis;
    }
}
