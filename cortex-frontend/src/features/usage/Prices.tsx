import { useQuery } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Price } from "@/shared/api/types";
import { formatMoney } from "@/shared/format/format";
import { Button, IconButton } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { choiceProps, useAction } from "@/shared/ui/useAction";
import { ownPrices, removePrice, setPrice } from "./queries";

const PRICE_DIGITS = 4;
const DOLLARS = { type: "number", step: "any", min: 0, max: 1e6, required: true };

export function Prices() {
  const [editing, setEditing] = useState<Partial<Price>>();
  const removing = useAction({
    mutationFn: ({ model }: Price) => removePrice(model),
    onSuccess: (_, price) =>
      toast({
        tone: "info",
        title: `Removed the price of ${price.model}`,
        undo: () => void setPrice(price).catch(toastFailure("The price wasn’t put back")),
      }),
    onError: toastFailure("The price wasn’t removed"),
  });

  return (
    <Card title="Own prices" description="For a million tokens. They outrank Cortex’s price list.">
      <Loaded what="The prices" query={useQuery(ownPrices)}>
        {(prices) => (
          <ul className="-mb-2 divide-y border-t empty:hidden">
            {prices.map((price) => (
              <li key={price.model} className="flex items-center py-2">
                <div className="min-w-0 flex-1">
                  <p>{price.model}</p>
                  <p className="text-sm text-muted tabular-nums">
                    {formatMoney(price.input_usd, PRICE_DIGITS)} in,{" "}
                    {formatMoney(price.output_usd, PRICE_DIGITS)} out
                  </p>
                </div>
                <IconButton
                  label={`Change the price of ${price.model}`}
                  onClick={() => setEditing(price)}
                >
                  <Pencil />
                </IconButton>
                <IconButton
                  label={`Remove the price of ${price.model}`}
                  {...choiceProps(removing, price)}
                  busy={false}
                >
                  <Trash2 />
                </IconButton>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <Button className="justify-self-start" onClick={() => setEditing({})}>
        <Plus /> Add price
      </Button>
      {editing && <PriceDialog of={editing} onClose={() => setEditing(undefined)} />}
    </Card>
  );
}

export function PriceDialog({ of, onClose }: { of: Partial<Price>; onClose: () => void }) {
  const [model, setModel] = useState(of.model ?? "");
  const [input, setInput] = useState(String(of.input_usd ?? ""));
  const [output, setOutput] = useState(String(of.output_usd ?? ""));
  return (
    <FormDialog
      title={of.model ? `Price of ${of.model}` : "Add a price"}
      description="In dollars for a million tokens. It holds for everyone’s calls from now on, and earlier ones stay as they were."
      action="Save"
      incomplete={!model.trim()}
      submit={() =>
        setPrice({ model: model.trim(), input_usd: Number(input), output_usd: Number(output) })
      }
      onClose={onClose}
    >
      {!of.model && (
        <TextField
          label="Model"
          maxLength={200}
          hint="Its name exactly as transcripts show it."
          value={model}
          onChange={({ target }) => setModel(target.value)}
        />
      )}
      <div className="grid grid-cols-2 gap-3">
        <TextField
          label="Input"
          {...DOLLARS}
          value={input}
          onChange={({ target }) => setInput(target.value)}
        />
        <TextField
          label="Output"
          {...DOLLARS}
          value={output}
          onChange={({ target }) => setOutput(target.value)}
        />
      </div>
    </FormDialog>
  );
}
