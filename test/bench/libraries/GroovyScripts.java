// jars: /usr/share/java/groovy-all.jar
// packages: groovy
// Groovy compiles a script, and runs its closures and dynamic calls.
import groovy.lang.Binding;
import groovy.lang.GroovyShell;

public class GroovyScripts {
    static final String SCRIPT = """
        class Account { String owner; BigDecimal balance = 0; def deposit(amount) { balance += amount; this } }
        def accounts = (1..200).collect { new Account(owner: "owner${it % 37}") }
        def hash = 0L
        (60 * scale).times { round ->
            accounts.eachWithIndex { account, index -> 10.times { account.deposit(index * it % 7 + 0.25) } }
            def byOwner = accounts.groupBy { it.owner }.collectEntries { owner, all -> [owner, all*.balance.sum()] }
            hash = hash * 31 + byOwner.sort { it.value }.keySet().join(',').hashCode()
        }
        hash
        """;

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Binding binding = new Binding();
        binding.setVariable("scale", scale);
        System.out.println("hash " + new GroovyShell(binding).evaluate(SCRIPT));
    }
}
