package org.eeoutbox.shop.invoices;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "shop_customer")
public class Customer {
    @Id
    private String name;

    @Column(name = "tax_number")
    private @Nullable String taxNumber;

    private int invoices;

    protected Customer() {}

    public String getName() {
        return name;
    }

    public @Nullable String getTaxNumber() {
        return taxNumber;
    }

    public void setTaxNumber(@Nullable String taxNumber) {
        this.taxNumber = taxNumber;
    }

    public int nextInvoice() {
        return ++invoices;
    }
}
