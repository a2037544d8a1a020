CREATE TABLE IF NOT EXISTS shop_payment (
    id              VARCHAR(36) PRIMARY KEY,
    product         VARCHAR(40) NOT NULL,
    quantity        INTEGER NOT NULL,
    captured_millis BIGINT NOT NULL
);
CREATE INDEX shop_payment_time ON shop_payment (captured_millis DESC);

CREATE TABLE IF NOT EXISTS shop_shipment (
    id           SERIAL PRIMARY KEY,
    payment_id   TEXT NOT NULL,
    log_position BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS shop_stock (
    product  VARCHAR(40) PRIMARY KEY,
    quantity INTEGER NOT NULL
);
INSERT INTO shop_stock VALUES ('coffee', 1000), ('cocoa', 1000), ('tea', 1000);

CREATE TABLE IF NOT EXISTS shop_customer (
    name       VARCHAR(40) PRIMARY KEY,
    tax_number VARCHAR(40),
    invoices   INTEGER NOT NULL
);
INSERT INTO shop_customer VALUES ('acme', NULL, 0);
