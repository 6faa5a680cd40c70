// jars: /usr/share/java/hsqldb.jar
// packages: libhsqldb-java
// HSQLDB fills two tables in memory, then joins, groups and updates them.
import java.sql.*;
import java.util.Random;

public class HsqldbQueries {
    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Random random = new Random(5);
        long hash = 0;
        try (Connection db = DriverManager.getConnection("jdbc:hsqldb:mem:shop"); Statement sql = db.createStatement()) {
            sql.execute("create table customer(id int primary key, town varchar(20))");
            sql.execute("create table sale(id int primary key, customer int references customer, amount decimal(9, 2))");
            PreparedStatement customer = db.prepareStatement("insert into customer values(?, 'town' || ?)");
            PreparedStatement sale = db.prepareStatement("insert into sale values(?, ?, ?)");
            for (int id = 0; id < 30_000; id++) {
                customer.setInt(1, id);
                customer.setString(2, "" + random.nextInt(90));
                customer.execute();
                sale.setInt(1, id);
                sale.setInt(2, random.nextInt(id + 1));
                sale.setInt(3, random.nextInt(500));
                sale.execute();
            }
            for (int round = 0; round < 15 * scale; round++) {
                sql.execute("update sale set amount = amount + 0.5 where mod(id, 17) = " + round % 17);
                ResultSet rows = sql.executeQuery("select town, sum(amount) from customer c join sale s on s.customer = c.id"
                    + " where town like '%" + round % 10 + "%' or amount > 250 group by town order by 2, 1");
                while (rows.next()) hash = hash * 31 + rows.getString(1).hashCode() + rows.getBigDecimal(2).hashCode();
            }
        }
        System.out.println("hash " + hash);
    }
}
