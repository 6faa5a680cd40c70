// jars: /usr/share/java/commons-math3.jar
// packages: libcommons-math3-java
// Commons Math decomposes matrices, transforms signals and integrates an orbit.
import java.util.Random;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.DormandPrince853Integrator;
import org.apache.commons.math3.transform.*;

public class CommonsMath {
    static final class Orbit implements FirstOrderDifferentialEquations {
        @Override public int getDimension() { return 4; }

        @Override public void computeDerivatives(double time, double[] at, double[] rate) {
            double squared = at[0] * at[0] + at[1] * at[1], cubed = squared * Math.sqrt(squared);
            rate[0] = at[2];
            rate[1] = at[3];
            rate[2] = -at[0] / cubed;
            rate[3] = -at[1] / cubed;
        }
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Random random = new Random(3);
        double sum = 0;
        for (int round = 0; round < 12 * scale; round++) {
            double[][] cells = new double[120][];
            for (int row = 0; row < cells.length; row++) cells[row] = random.doubles(cells.length).toArray();
            RealMatrix matrix = MatrixUtils.createRealMatrix(cells);
            sum += new SingularValueDecomposition(matrix).getNorm();
            sum += new LUDecomposition(matrix).getSolver().getInverse().multiply(matrix).getTrace();
            sum += new FastFourierTransformer(DftNormalization.UNITARY)
                .transform(random.doubles(1 << 16).toArray(), TransformType.FORWARD)[0].abs();
            double[] state = {1, 0, 0, 1.2};
            new DormandPrince853Integrator(1e-9, 1, 1e-11, 1e-11).integrate(new Orbit(), 0, state, 2000, state);
            sum += state[0];
        }
        System.out.printf("sum %.3f%n", sum);
    }
}
