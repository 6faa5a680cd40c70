// Traces reflecting spheres: floating-point arithmetic on small, short-lived objects.
public class RayTracer {
    record Vector(double x, double y, double z) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y, z + other.z);
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor, z * factor);
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vector unit() {
            return times(1 / Math.sqrt(dot(this)));
        }
    }

    record Sphere(Vector centre, double radius) {
        double distance(Vector origin, Vector direction) {
            Vector offset = centre.plus(origin.times(-1));
            double along = offset.dot(direction), inside = radius * radius - offset.dot(offset) + along * along;
            return inside < 0 || along < 1e-6 ? Double.POSITIVE_INFINITY : along - Math.sqrt(inside);
        }
    }

    static final Vector LIGHT = new Vector(1, 2, -1).unit();
    static final Sphere[] SCENE = {new Sphere(new Vector(0, -101, 5), 100), new Sphere(new Vector(0, 0, 5), 1),
        new Sphere(new Vector(2, 0.5, 6), 1.2), new Sphere(new Vector(-1.7, -0.4, 4), 0.6)};

    static double brightness(Vector origin, Vector direction, int bounces) {
        Sphere hit = null;
        double nearest = Double.POSITIVE_INFINITY;
        for (Sphere sphere : SCENE) {
            double distance = sphere.distance(origin, direction);
            if (distance < nearest) {
                nearest = distance;
                hit = sphere;
            }
        }
        if (hit == null || bounces == 0) return 0.2;
        Vector point = origin.plus(direction.times(nearest)), normal = point.plus(hit.centre().times(-1)).unit();
        Vector reflected = direction.plus(normal.times(-2 * direction.dot(normal)));
        return 0.6 * Math.max(0, normal.dot(LIGHT)) + 0.4 * brightness(point, reflected, bounces - 1);
    }

    public static void main(String[] args) {
        int width = 500, height = 400 * (args.length > 0 ? Integer.parseInt(args[0]) : 1);
        long sum = 0;
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                Vector direction = new Vector((double) column / width - 0.5, 0.5 - (double) row / height, 0.8).unit();
                sum += (long) (255 * brightness(new Vector(0, 0, 0), direction, 4));
            }
        }
        System.out.println("brightness " + sum);
    }
}
