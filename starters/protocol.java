
// ---- The rest speaks Parlour's bot protocol, and needs no change. ----

class Protocol {
    private final String text;
    private int at = 0;

    private Protocol(String text) {
        this.text = text;
    }

    static void serve(Function<Turn, Object> choose) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        Map<?, ?> start = null;
        Random random = new Random();
        for (String line; (line = input.readLine()) != null; System.out.flush()) {
            Map<?, ?> message = (Map<?, ?>) new Protocol(line).value();
            if (message.get("type").equals("start")) {
                start = message;
                random.setSeed(number(start.get("seed")));
                System.out.println("{\"ready\": true}");
            } else if (message.get("type").equals("turn")) {
                Object action = choose.apply(new Turn(start, message, random));
                String quote = action instanceof String ? "\"" : "";
                System.out.println("{\"action\": " + quote + action + quote + "}");
            }
        }
    }

    static int number(Object value) {
        return value == null ? 0 : (Integer) value;
    }

    static int[] numbers(Object value) {
        List<?> list = (List<?>) value;
        int[] numbers = new int[list.size()];
        for (int index = 0; index < numbers.length; index++) numbers[index] = number(list.get(index));
        return numbers;
    }

    /** Reads as much of JSON as the protocol uses. */
    private Object value() {
        if (skip('{')) {
            Map<Object, Object> object = new HashMap<>();
            while (!skip('}')) object.put(value(), value());
            return object;
        }
        if (skip('[')) {
            List<Object> list = new ArrayList<>();
            while (!skip(']')) list.add(value());
            return list;
        }
        boolean isString = skip('"');
        int first = at;
        while ((isString ? "\"" : ",]}").indexOf(text.charAt(at)) < 0) at += text.charAt(at) == '\\' ? 2 : 1;
        String word = text.substring(first, isString ? at++ : at);
        if (isString) return word;
        if (word.equals("null")) return null;
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        if (word.contains(".")) return Double.valueOf(word);
        return (int) Long.parseLong(word);
    }

    private boolean skip(char mark) {
        while (",: ".indexOf(text.charAt(at)) >= 0) at++;
        if (text.charAt(at) != mark) return false;
        at++;
        return true;
    }
}
